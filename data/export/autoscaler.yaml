apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: $name}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: $name}
  minReplicas: $minReplicas
  maxReplicas: $maxReplicas
  metrics:
    - when: server
      type: Pods
      pods: {metric: {name: $metric}, target: {type: AverageValue, averageValue: $target}}
    # Utilization would be a share of the pod's request, and the plan's limit is a share of the machine.
    - when: gateway
      type: Resource
      resource: {name: cpu, target: {type: AverageValue, averageValue: $target}}
  # These policies are Kubernetes' documented defaults, which apply only when `behavior` is present.
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 0
      selectPolicy: Max
      policies: [{type: Percent, value: 100, periodSeconds: $period}, {type: Pods, value: 4, periodSeconds: $period}]
    scaleDown:
      stabilizationWindowSeconds: $scaleDownWindow
      policies: [{type: Percent, value: 100, periodSeconds: $period}]
