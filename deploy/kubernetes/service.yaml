apiVersion: v1
kind: Service
metadata:
  name: offload-explorer
spec:
  selector:
    app.kubernetes.io/name: offload-explorer
  ports:
    - name: http
      port: 80
      targetPort: http
