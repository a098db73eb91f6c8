# Packs the archive that ./build makes. One image holds both engines.
#
#   docker build -t headgate .
#   docker run -p 8080:8080 headgate run --listen 0.0.0.0:8080 --to app:9000
#   docker run -p 8080:8080 -v "$PWD/conf:/etc/headgate:ro" headgate     # conf/headgate.yaml, with listen: 0.0.0.0:8080

# Any image with Java 25 or newer on its PATH, sh and readlink.
ARG BASE_IMAGE=eclipse-temurin:25-jre

FROM ${BASE_IMAGE} AS unpacked
ADD cli/target/headgate-*.tar.gz /unpacked/

FROM ${BASE_IMAGE}
COPY --from=unpacked /unpacked/headgate-*/ /opt/headgate/
# A container has nowhere to keep a start-up cache from one start to the next.
ENV PATH=/opt/headgate/bin:$PATH HEADGATE_AOT=off
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 8080 9901
ENTRYPOINT ["headgate"]
CMD ["run", "/etc/headgate/headgate.yaml"]
