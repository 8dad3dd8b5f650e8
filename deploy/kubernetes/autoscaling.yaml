# KEDA asks the brokers for the group's lag. The daemon's own figure would vanish with the pods that report it.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: tweetcat
spec:
  scaleTargetRef: {name: tweetcat}
  minReplicaCount: 2
  maxReplicaCount: 6
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: set in kustomization.yaml
        topic: set in kustomization.yaml
        consumerGroup: set in kustomization.yaml
        offsetResetPolicy: earliest
        # Per replica. Offsets are committed at intervals, so a busy replica that keeps up still shows some lag.
        lagThreshold: "100000"
