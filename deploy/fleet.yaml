# Shooter servers on Agones. docs/deployment.md says what to set up first.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: prowess
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9100"
        spec:
          containers:
            - name: server
              # Replace this with the name that you pushed the image under.
              image: prowess:0.1.1
              env:
                - name: PROWESS_AGONES
                  value: "true"
                - name: PROWESS_METRICS
                  value: 0.0.0.0:9100
                - name: PROWESS_MAX_CLIENTS
                  value: "16"
                - name: PROWESS_KEY
                  valueFrom:
                    secretKeyRef:
                      name: prowess
                      key: key
              resources:
                requests:
                  cpu: 250m
                  memory: 128Mi
                limits:
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
