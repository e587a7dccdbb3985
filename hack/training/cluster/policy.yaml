apiVersion: weir.dev/v1alpha1
kind: DeployPolicy
metadata: {name: app, namespace: flux-system}
spec:
  owners: [{name: app}]
  approval: true
  windows:
    - {type: Allow, schedule: "0 9 * * MON-FRI", duration: 8h, timeZone: Europe/Berlin}
    - {type: Deny, from: "2027-12-20", until: "2027-12-31"}
