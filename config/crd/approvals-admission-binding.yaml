apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: approvals.weir.dev
spec:
  policyName: approvals.weir.dev
  validationActions: [Deny]
