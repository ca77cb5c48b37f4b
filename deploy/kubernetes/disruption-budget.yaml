apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: offload-explorer
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: offload-explorer
