# Who may apply `netloc export kubernetes`. Without the verb "create", a host that is no Node is
# refused, where an admin's kubectl would create a Node for it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: netloc
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: netloc-labeler
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: netloc-labeler
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: netloc-labeler
subjects:
  - kind: ServiceAccount
    name: netloc
    namespace: kube-system
