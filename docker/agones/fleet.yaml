apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tidehost
spec:
  replicas: 1
  scheduling: Packed
  # After an update or a scale-down, the pods that are too many drain.
  allocationOverflow:
    labels:
      tidehost/drain: "true"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7420
          protocol: UDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      lists:
        # The host holds as many parties as this capacity.
        parties:
          capacity: 50
          values: []
      eviction:
        safe: OnUpgrade
      template:
        metadata:
          labels:
            app: tidehost
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7421"
        spec:
          # --drain-time, and two minutes for the backend to settle the last parcels.
          terminationGracePeriodSeconds: 600
          securityContext:
            fsGroup: 65532
          containers:
            - name: tidehost
              # Push the image of docker/Dockerfile, and name it here.
              image: tidehost:0.1.0
              args:
                - serve
                - --agones
                - --drain-time=8m
                - --metrics=0.0.0.0:7421
                - --admin=0.0.0.0:7422
                - --admin-token-file=/run/tidehost/token
                - --no-record
                - --json
                - --log-format=json
              resources:
                requests:
                  cpu: 500m
                  memory: 64Mi
                # A CPU limit would stall ticks.
                limits:
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: data
                  mountPath: /var/lib/tidehost
                - name: token
                  mountPath: /run/tidehost
                  readOnly: true
          volumes:
            # It goes with the pod, so the backend calls `checkpoint` every 2 s.
            - name: data
              emptyDir: {}
            - name: token
              secret:
                secretName: tidehost-admin
                defaultMode: 288 # 0440
