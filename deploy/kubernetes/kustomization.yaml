# One node of Shelflist with its servers. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shelflist
resources: [shelflist.yaml, scan.yaml, nats.yaml, postgres.yaml, network.yaml]
images:
  - name: shelflist
    newName: registry.example/shelflist  # Where you pushed it.
    newTag: 0.1.0
configMapGenerator:
  - name: nats
    files: [nats.conf]
  - name: settings
    literals:
      - SHELFLIST_MOVIES=/media/Movies
      - SHELFLIST_SHOWS=/media/Shows
      - SHELFLIST_NODE_URL=http://gateway:8484
      - TZ=UTC
