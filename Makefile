RUN := hack/with-tools
MVN := $(RUN) mvn --batch-mode --no-transfer-progress

.PHONY: build test demo screenshot conformance bench bench-commands image dist config crds console-types format clean

## Leaves the command at bin/weir.
build:
	$(MVN) --quiet -pl controller -am -Dmaven.test.skip package
	hack/assemble

## Format check, actionlint, ShellCheck, Biome, tsc, Error Prone, NullAway, ArchUnit and every test.
test:
	hack/install-system-packages
	hack/lint
	$(RUN) hack/console lint
	$(RUN) hack/console test
	rm -rf */target
	$(MVN) --quiet spotless:check
	$(MVN) -Plint -pl controller -am package
	hack/assemble
	$(MVN) -Plint -pl test-e2e test

## A sync, a commit, a repair and Helm releases on a local API server. With KEEP=1 it stays up, with the console.
demo: build
	$(RUN) hack/test-main test-e2e dev.weir.e2e.demo.Demo $(if $(filter-out 0,$(KEEP)),--keep)

## Writes docs/console.png from the demo. It needs Chromium.
screenshot: build
	$(RUN) hack/test-main test-e2e dev.weir.e2e.demo.Screenshot

## Compares Weir with the real programs on everything under CORPUS, one folder or several.
conformance:
	$(RUN) hack/test-main controller dev.weir.conformance.Conformance $(CORPUS)

## See docs/benchmark.md.
APPS ?= 1000
RUNS ?= 1
MINUTES ?= 5
bench: build $(if $(SCENARIOS),,bench-commands)
	hack/install-system-packages
	$(RUN) hack/test-main test-e2e dev.weir.e2e.bench.Bench $(APPS) $(RUNS) $(MINUTES) $(SCENARIOS)

## Each offline command as a cold process, beside its peer. ROWS is a pattern that picks rows. Real inputs
## are added by CORPUS (kustomizations), CHARTS (a folder of charts) and REPO with its folder ENTRY.
ENTRY ?= kubernetes/flux/cluster
bench-commands: build
	$(RUN) hack/test-main controller dev.weir.bench.Commands $(RUNS) 'ROWS=$(ROWS)' \
	  'CORPUS=$(CORPUS)' 'CHARTS=$(CHARTS)' 'REPO=$(REPO)' 'ENTRY=$(ENTRY)'

## The container image. hack/image lists IMAGE, PUSH, BASE and the other variables.
image: build
	$(RUN) hack/image

## The command with a Java runtime, and the packaged chart, in dist/.
dist: build
	$(RUN) hack/dist

## Writes config/{rbac,manager,prometheus} from the chart.
config:
	$(RUN) hack/render-config

## Writes config/crd from the records in api/.
crds: build
	$(RUN) java -cp 'lib/*' dev.weir.api.crd.Crds config/crd

## Writes the console's TypeScript types from the records of its API.
console-types:
	$(RUN) hack/test-main controller dev.weir.features.console.ApiTypesTest

format:
	$(MVN) --quiet spotless:apply
	$(RUN) hack/console format

clean:
	rm -rf bin lib dist */target
