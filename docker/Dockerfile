# Build it from the repository's root: docker build -f docker/Dockerfile -t tidehost .
# The slim image has no C++ compiler, which Luau needs.
ARG BUILDER=docker.io/library/rust:1.95-bookworm

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package tidehost \
 && docker/rootfs.sh target/release/tidehost /rootfs \
 && mkdir /empty

FROM scratch
COPY --from=build /rootfs/ /
COPY --from=build --chown=65532:65532 /empty /var/lib/tidehost
USER 65532:65532
# The default data folder is then the volume, for `serve` and `admin` alike.
ENV PATH=/usr/bin HOME=/var/lib/tidehost XDG_DATA_HOME=/var/lib
ENV TIDEHOST_METRICS=127.0.0.1:7421
# Whoever reads the log must not be able to join, whatever flags `serve` is given below.
ENV TIDEHOST_HIDE_INVITES=1
VOLUME /var/lib/tidehost
EXPOSE 7420/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["tidehost", "probe"]
ENTRYPOINT ["tidehost"]
CMD ["serve", "--hide-invites"]
