ARG BASE_IMAGE=debian:13-slim
FROM ${BASE_IMAGE}

ARG PACKAGES=""
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git ${PACKAGES} \
    && rm -rf /var/lib/apt/lists/*

RUN useradd --create-home --shell /bin/bash dev
USER dev
WORKDIR /home/dev
