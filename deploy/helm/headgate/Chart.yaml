apiVersion: v2
name: headgate
description: An HTTP reverse proxy that keeps a service alive under overload.
type: application
version: 0.1.0
appVersion: 0.1.0
