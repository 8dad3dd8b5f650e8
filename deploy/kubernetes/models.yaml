apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tweetcat-models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 2Gi}
---
# The one pod that may write to the models folder. A StatefulSet, so that `kubectl cp` has a fixed name to copy to.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tweetcat-publisher
spec:
  serviceName: tweetcat-publisher
  selector:
    matchLabels: {app.kubernetes.io/name: tweetcat-publisher}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tweetcat-publisher}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 1
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: publisher
          image: tweetcat
          command: [sh, -ec, "test -e /models/published.json || tweetcat publish election /models; exec sleep infinity"]
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: models, mountPath: /models}
            - {name: inbox, mountPath: /inbox}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: tweetcat-models}
        - name: inbox
          emptyDir: {}
