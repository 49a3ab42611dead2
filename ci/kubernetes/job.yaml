# Judges one node. job-per-node.sh fills in the words between @ signs, once for each GPU node.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: gpu-assay-
  labels:
    app.kubernetes.io/name: gpu-assay
spec:
  backoffLimit: 0 # a verdict is final
  activeDeadlineSeconds: 7200 # includes the wait for the node's GPUs to be free
  ttlSecondsAfterFinished: 604800
  template:
    metadata:
      labels:
        app.kubernetes.io/name: gpu-assay
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      hostNetwork: true # gives the run the node's host name; gpu-assay opens no port
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchFields:
                  - {key: metadata.name, operator: In, values: ["@NODE@"]}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
      containers:
        - name: gpu-assay
          image: "@IMAGE@"
          args: [run, --plan, "@PLAN@", --expect-gpus, "@EXPECTED@", --runs, /runs]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            privileged: true # for the kernel log and the SRAM status
          resources:
            limits:
              nvidia.com/gpu: "@GPUS@"
          volumeMounts:
            - {name: runs, mountPath: /runs}
      volumes:
        - name: runs
          hostPath: {path: /var/lib/gpu-assay/runs, type: DirectoryOrCreate}
