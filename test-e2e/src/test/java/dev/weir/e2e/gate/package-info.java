/** Release control: DeployPolicies, approvals and rollbacks. */
package dev.weir.e2e.gate;
