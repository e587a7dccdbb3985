# Every tool that the build, the tests and the demo run. `make` installs them into .tools/.
name: weir
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=25.0.2
  - maven=3.9.16
  - nodejs=24.16.0
  - etcd=3.4.16
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - kustomize=5.8.1
  - kubernetes-helm=4.2.0
  - flux=2.8.8
  - go-sops=3.13.1
  - age=1.3.1
  - cosign=3.0.4
  - crane=0.21.6
  - seaweedfs=4.18
  - git=2.56.0
  - openssh=10.5p1
  - gnupg=2.5.18
