# For the Deployment of the service, whose container is named `app` here. Needs Kubernetes 1.30 or newer:
#   kubectl patch deployment app --patch-file servers-patch.yaml
spec:
  template:
    spec:
      # The wait below, and 30 s for the service's own shutdown.
      terminationGracePeriodSeconds: 70
      containers:
        - name: app
          lifecycle:
            # A deleted pod gets requests until its address has left the cluster's DNS cache (up to 30 s) and the
            # gateway has looked the name up again (5 s).
            preStop:
              sleep: {seconds: 40}
