# `up` runs every service. One pod, because a data directory is used from one place at a time.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shelflist
spec:
  serviceName: gateway
  selector:
    matchLabels: {app: shelflist}
  template:
    metadata:
      labels: {app: shelflist}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000  # For the data volume. Kubernetes leaves a read-only one as it is.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: shelflist
          image: shelflist
          args: [up]
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: providers, optional: true}
          env:
            - name: NATS_PASSWORD
              valueFrom:
                secretKeyRef: {name: passwords, key: nats}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: passwords, key: postgres}
            - name: SHELFLIST_DATA  # The volume's root is not its user's own.
              value: /data/shelflist
            - name: SHELFLIST_NATS_URL
              value: nats://shelflist:$(NATS_PASSWORD)@nats:4222
            - name: SHELFLIST_DATABASE_URL
              value: postgresql://shelflist:$(POSTGRES_PASSWORD)@postgres/shelflist
          ports:
            - {name: http, containerPort: 8484}
          startupProbe:  # The first start after an upgrade may rebuild the catalog.
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 720
          livenessProbe:
            tcpSocket: {port: http}
            periodSeconds: 30
            failureThreshold: 10
          readinessProbe:  # Not /readyz: players may go on browsing while a worker restarts.
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: media, mountPath: /media, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: media
          persistentVolumeClaim: {claimName: media, readOnly: true}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app: shelflist}
  ports:
    - {name: http, port: 8484, targetPort: http}
