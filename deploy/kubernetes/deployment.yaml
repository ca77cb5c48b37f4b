apiVersion: apps/v1
kind: Deployment
metadata:
  name: offload-explorer
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: offload-explorer
  template:
    metadata:
      labels:
        app.kubernetes.io/name: offload-explorer
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The shutdown's delay and timeout, and a little more.
      terminationGracePeriodSeconds: 80
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # This denies user namespaces. The sandbox then uses Landlock and its own filter.
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: offload-explorer
      nodeSelector:
        kubernetes.io/os: linux
        kubernetes.io/arch: amd64
      initContainers:
        - name: toolchain
          image: offload-explorer
          args: [toolchains, install]
          resources: &resources
            requests:
              cpu: "2"
              memory: 6Gi
              ephemeral-storage: 4Gi
            limits:
              cpu: "2"
              memory: 6Gi
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts: &mounts
            - name: cache
              mountPath: /var/cache/offload-explorer
            - name: tmp
              mountPath: /tmp
      containers:
        - name: server
          image: offload-explorer
          args: [serve]
          env:
            - name: OFFLOAD_EXPLORER_PUBLIC_URL
              value: https://offload.example.org
            # The ingress controller's addresses: your cluster's range for pods.
            - name: OFFLOAD_EXPLORER_TRUSTED_PROXY
              value: 10.244.0.0/16
            - name: OFFLOAD_EXPLORER_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: offload-explorer
                  key: database-url
            - name: OFFLOAD_EXPLORER_ACCESS_TOKEN
              valueFrom:
                secretKeyRef:
                  name: offload-explorer
                  key: access-token
                  optional: true
            - name: OFFLOAD_EXPLORER_LOG_FORMAT
              value: json
            # Leaves 2 GiB of the limit for the server and its caches.
            - name: OFFLOAD_EXPLORER_TOTAL_MEMORY
              value: "4096"
            # Above the 60 s for which the controller keeps an idle connection.
            - name: OFFLOAD_EXPLORER_CLIENT_TIMEOUT
              value: "75"
            - name: OFFLOAD_EXPLORER_SHUTDOWN_DELAY
              value: "10"
            - name: OFFLOAD_EXPLORER_SHUTDOWN_TIMEOUT
              value: "60"
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: *resources
          securityContext: *confined
          volumeMounts: *mounts
      volumes:
        # Toolchains, precompiled headers and the compilers' scratch folders.
        - name: cache
          emptyDir:
            sizeLimit: 10Gi
        - name: tmp
          emptyDir:
            sizeLimit: 1Gi
