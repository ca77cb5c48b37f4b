apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: offload-explorer
  # What deploy/nginx.conf does, in ingress-nginx's words.
  annotations:
    nginx.ingress.kubernetes.io/upstream-hash-by: $http_offload_client$remote_addr
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: 80m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "300"
    nginx.ingress.kubernetes.io/proxy-next-upstream: error timeout non_idempotent
    nginx.ingress.kubernetes.io/enable-access-log: "false"
spec:
  ingressClassName: nginx
  tls:
    - hosts: [offload.example.org]
      secretName: offload-explorer-tls
  rules:
    - host: offload.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: offload-explorer
                port:
                  name: http
