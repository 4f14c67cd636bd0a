# Asks the gateway for a scan of every library. The pod needs neither the media nor the servers.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: scan
spec:
  schedule: "30 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      activeDeadlineSeconds: 900
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: scan
              image: shelflist
              command:
                - sh
                - -ec
                - |
                  reply=$(echo "Authorization: Bearer $TOKEN" |
                    curl --silent --show-error --fail --header @- \
                      --json '{"query": "mutation { scanLibraries }"}' "$GATEWAY/graphql")
                  echo "$reply"
                  case $reply in *'"errors"'*) exit 1 ;; esac
              env:
                - name: GATEWAY
                  value: http://gateway:8484
                - name: TOKEN
                  valueFrom:
                    secretKeyRef: {name: scan, key: token}
              resources:
                requests: {cpu: 10m, memory: 16Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
