# Runs job-per-node.sh every night. Set the image, in both places.
apiVersion: v1
kind: ServiceAccount
metadata: {name: gpu-assay, namespace: gpu-assay}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gpu-assay-list-nodes}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: gpu-assay-list-nodes}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gpu-assay-list-nodes}
subjects:
  - {kind: ServiceAccount, name: gpu-assay, namespace: gpu-assay}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: create-jobs, namespace: gpu-assay}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: create-jobs, namespace: gpu-assay}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: create-jobs}
subjects:
  - {kind: ServiceAccount, name: gpu-assay, namespace: gpu-assay}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: gpu-assay-nightly, namespace: gpu-assay}
spec:
  schedule: "30 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # a retry would give some nodes two jobs
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: gpu-assay
          containers:
            - name: create-jobs
              image: registry.example.com/gpu-assay:latest
              command: [/opt/gpu-assay/share/gpu-assay/kubernetes/job-per-node.sh]
              args: ["registry.example.com/gpu-assay:latest", standard]
              securityContext:
                runAsUser: 65534
                allowPrivilegeEscalation: false
