# Build it from the repository's root: docker build -f deploy/Dockerfile -t prowess .
FROM rust:1.95-slim-bookworm AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends protobuf-compiler libprotobuf-dev \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p prowess-cli --features agones

FROM debian:bookworm-slim
COPY --from=build /src/target/release/prowess /usr/local/bin/prowess
USER 65532:65532
# It refuses to start at this address until it is given a key, or told to be insecure.
ENV PROWESS_BIND=0.0.0.0:7777 PROWESS_LOG_FORMAT=json
EXPOSE 7777/udp
ENTRYPOINT ["prowess"]
CMD ["serve"]
