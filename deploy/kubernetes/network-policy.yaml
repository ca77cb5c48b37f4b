# The server believes X-Forwarded-For from any pod, so few pods may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: offload-explorer
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: offload-explorer
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchExpressions:
              - key: kubernetes.io/metadata.name
                operator: In
                values: [ingress-nginx, monitoring]
      ports:
        - port: http
