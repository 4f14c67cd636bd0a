# From the root of the checkout: docker build -f deploy/Dockerfile -t shelflist .
FROM debian:12-slim AS base
ENV LANG=C.UTF-8 PATH=/opt/shelflist/bin:$PATH
# Add tesseract-ocr-fra and so on for picture subtitles in other languages.
ARG MORE_PACKAGES=""
RUN --mount=source=bin/apt-install.sh,target=/apt-install.sh \
    sh /apt-install.sh ca-certificates curl libarchive13 nats-server postgresql python3 \
        tesseract-ocr tesseract-ocr-eng tini tzdata $MORE_PACKAGES \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    gcc libc6-dev libffi-dev python3-dev python3-venv
COPY . /src
RUN python3 -m venv /opt/shelflist \
    && pip install --no-cache-dir --constraint /src/constraints.txt /src

FROM base
# Choose a user who may read your media. PostgreSQL needs it to have a name.
ARG UID=1000
ARG GID=1000
RUN groupadd --non-unique --gid "$GID" shelflist \
    && useradd --non-unique --uid "$UID" --gid "$GID" --home-dir /data --no-create-home \
        --no-log-init --shell /usr/sbin/nologin shelflist \
    && install -d -m 700 -o "$UID" -g "$GID" /data
COPY --from=build /opt/shelflist /opt/shelflist
USER $UID:$GID
ENV SHELFLIST_DATA=/data SHELFLIST_LISTEN=0.0.0.0:8484
VOLUME /data
EXPOSE 8484
ENTRYPOINT ["tini", "--", "shelflist"]
CMD ["up"]
