# The admin API is plain HTTP, so only the backend's pods reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tidehost
spec:
  podSelector:
    matchLabels:
      app: tidehost
  policyTypes: [Ingress]
  ingress:
    - ports:
        - { protocol: UDP, port: 7420 }
    - from:
        - namespaceSelector: {}
      ports:
        - { protocol: TCP, port: 7421 }
    - from:
        - podSelector:
            matchLabels:
              tidehost/backend: "true"
      ports:
        - { protocol: TCP, port: 7422 }
