# All that vincent needs in its namespace. Whoever may create pods there can read its Secrets, so
# give vincent a namespace of its own.
#   kubectl -n vincent apply -f role.yaml
#   kubectl -n vincent create rolebinding vincent --role vincent --user YOUR-NAME
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: vincent
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [create, get]
  # Optional. Without it, a volume whose Secret is missing takes 15 minutes to block a task.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
