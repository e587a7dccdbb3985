import { useSearch } from "wouter-preact";
import { navigate } from "wouter-preact/use-browser-location";

/** The present address with some parameters changed. An empty one is left out. */
export function addressWith(changes: Record<string, string>): string {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value) {
      query.set(name, value);
    } else {
      query.delete(name);
    }
  }
  return location.pathname + (query.size ? `?${query}` : "");
}

/** State that lives in the URL, so that a link shows the same. Setting it adds no step to go back. */
export function useParameter(name: string): [string, (value: string) => void] {
  useSearch();
  return [
    new URLSearchParams(location.search).get(name) ?? "",
    (value) => navigate(addressWith({ [name]: value }), { replace: true }),
  ];
}
