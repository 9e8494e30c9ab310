# Merged into every pod: vincent config set kubernetes.pod_template /path/to/pod.yaml
spec:
  containers:
    - name: task # The container in which steps run. vincent sets its image and command.
      envFrom:
        - secretRef:
            name: agent-keys # Such as ANTHROPIC_API_KEY.
      resources:
        requests: { cpu: 100m, memory: 256Mi }
        limits: { memory: 4Gi }
      # env:
      #   - { name: npm_config_cache, value: /cache/npm }
      # volumeMounts:
      #   - { name: cache, mountPath: /cache }
  # volumes:
  #   - { name: cache, persistentVolumeClaim: { claimName: build-cache } }
  # nodeSelector: { pool: agents }
  # imagePullSecrets: [{ name: registry }]
