# docs/replicas.md says what to set before `kubectl apply --kustomize`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: offload-explorer
labels:
  - pairs:
      app.kubernetes.io/name: offload-explorer
images:
  # What deploy/Containerfile builds, where you have pushed it.
  - name: offload-explorer
    newName: registry.example.org/offload-explorer
    newTag: "1"
resources:
  - namespace.yaml
  - deployment.yaml
  - service.yaml
  - ingress.yaml
  - disruption-budget.yaml
  - network-policy.yaml
