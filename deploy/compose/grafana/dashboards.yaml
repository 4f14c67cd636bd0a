apiVersion: 1
providers:
  - name: Shelflist
    options:
      path: /etc/grafana/dashboards
