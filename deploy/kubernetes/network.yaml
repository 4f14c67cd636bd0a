apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: servers-admit-only-shelflist
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [nats, postgres]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: shelflist}
      ports: [{port: 4222}, {port: 5432}]
