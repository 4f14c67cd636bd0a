# Shelflist's services, their servers, and what shows them at work. See docs/deploy.md.
name: shelflist

x-shelflist: &shelflist
  image: shelflist
  pull_policy: never
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    SHELFLIST_NATS_URL: nats://shelflist:${NATS_PASSWORD:?see docs/deploy.md}@nats:4222
    SHELFLIST_DATABASE_URL: postgresql://shelflist:${POSTGRES_PASSWORD:?see docs/deploy.md}@postgres/shelflist
    SHELFLIST_NODE_URL: http://gateway:8484
    # Folders under /media. Separate several with colons.
    SHELFLIST_MOVIES: ${SHELFLIST_MOVIES:-}
    SHELFLIST_SHOWS: ${SHELFLIST_SHOWS:-}
    SHELFLIST_MUSIC: ${SHELFLIST_MUSIC:-}
    SHELFLIST_BOOKS: ${SHELFLIST_BOOKS:-}
    SHELFLIST_COMICS: ${SHELFLIST_COMICS:-}
    SHELFLIST_TMDB_KEY: ${SHELFLIST_TMDB_KEY:-}
    SHELFLIST_CONTACT: ${SHELFLIST_CONTACT:-}
    OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
    OTEL_METRIC_EXPORT_INTERVAL: "15000"
    TZ: ${TZ:-UTC}
  volumes:
    - data:/data
    - type: bind
      source: ${MEDIA:?name the folder that holds your media}
      target: /media
      read_only: true
      bind: {create_host_path: false}
  depends_on:
    nats: {condition: service_healthy}
    postgres: {condition: service_healthy}

services:
  projector:
    <<: *shelflist
    command: [run, projector]

  workers:
    <<: *shelflist
    command: [run, scanner, analyzer, segments, enricher, janitor]

  gateway:
    <<: *shelflist
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
      args:
        UID: ${MEDIA_UID:-1000}
        GID: ${MEDIA_GID:-1000}
    command: [run, gateway]
    ports: ["${PUBLISH:-127.0.0.1:8484}:8484"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8484/readyz"]
      start_period: 1m

  nats:
    image: nats:2.11-alpine
    restart: unless-stopped
    command: [--config, /etc/nats/shelflist.conf]
    environment:
      # Quoted, as NATS would read a password that begins with a digit as a number.
      NATS_PASSWORD: '"${NATS_PASSWORD:?see docs/deploy.md}"'
    volumes:
      - ../kubernetes/nats.conf:/etc/nats/shelflist.conf:ro
      - log:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s
      start_period: 10m

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: shelflist
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/deploy.md}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --lc-ctype=C.UTF-8
    volumes: ["catalog:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=shelflist]
      interval: 5s
      start_period: 10m

  collector:
    image: otel/opentelemetry-collector-contrib:0.128.0
    restart: unless-stopped
    volumes: ["./collector.yaml:/etc/otelcol-contrib/config.yaml:ro"]

  # Jaeger and Prometheus ask for no password, so only this machine reaches them.
  jaeger:
    image: jaegertracing/all-in-one:1.70.0
    restart: unless-stopped
    command: [--memory.max-traces=2000]
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    image: prom/prometheus:v3.4.1
    restart: unless-stopped
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - metrics:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.0.2
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?see docs/deploy.md}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/shelflist.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/shelflist.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/shelflist.yaml:ro
      - ./grafana/shelflist.json:/etc/grafana/dashboards/shelflist.json:ro
    ports: ["127.0.0.1:3000:3000"]

volumes:
  log:
  catalog:
  data:
  metrics:
