package dev.weir.services.release;

import dev.weir.engines.release.PlacedHook;

/**
 * How far one hook got in an attempt at a first install.
 *
 * @param key tells the hook from the others of its event
 * @param place where the chart has it, which finds it again under another name
 * @param name of its object; empty if the server made one up
 * @param manifest a digest of the hook
 * @param inputs a digest of the attempt's chart version and values
 */
record HookRun(
    String key, String place, String name, String phase, String manifest, String inputs) {
  boolean isOf(PlacedHook hook) {
    return place.equals(hook.place()) || (!name.isEmpty() && name.equals(hook.document().name()));
  }
}
