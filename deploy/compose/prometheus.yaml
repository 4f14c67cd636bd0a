global:
  scrape_interval: 15s

scrape_configs:
  - job_name: collector
    honor_labels: true  # `job` and `instance` name the service that measured.
    static_configs:
      - targets: ["collector:8889"]
