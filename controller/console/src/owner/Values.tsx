import "./values.css";
import type { ObjectId, TracedValuesSetting as Setting, TracedValuesValue } from "../api/types";
import { useApi } from "../api/useApi";
import { SearchField, Tick } from "../parts/Filters";
import { partsOf } from "../parts/names";
import { Empty, Loaded, Notes } from "../parts/Page";
import { useFirst } from "../parts/ShowMore";
import { useParameter } from "../parts/useParameter";
import { visible } from "../parts/visible";

/** Each value of a release, where it comes from, and what it overrides. */
export function Values({ object }: { object: ObjectId }) {
  const [search] = useParameter("q");
  const [defaults] = useParameter("defaults");
  const answer = useApi("values", { object, defaults });
  const words = search.toLowerCase().split(/\s+/);
  return (
    <>
      <div class="row filters">
        <SearchField label="Search the values" placeholder="Search paths, values and sources" />
        <Tick parameter="defaults">Chart defaults</Tick>
      </div>
      <Loaded answer={answer} what="the values">
        {({ values, notes }) => {
          const found = values.filter((value) => matches(value, words));
          return (
            <>
              <Notes notes={notes} />
              {found.length > 0 ? (
                <List values={found} />
              ) : (
                <Empty>
                  {search ? "No value matches." : "There are no values to show."}
                  {defaults !== "true" && " Choose “Chart defaults” to see those too."}
                </Empty>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function matches({ path, settings }: TracedValuesValue, words: string[]): boolean {
  const text = [
    path,
    ...settings.flatMap((each) => [each.json ?? "masked", sourceOf(each), each.place]),
  ]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

function sourceOf({ from, key, targetPath }: Setting): string {
  if (!from) {
    return "chart default";
  }
  const { kind, name } = partsOf(from);
  return key
    ? `${kind} ${name}, key ${key}${targetPath && `, targetPath ${targetPath}`}`
    : "spec.values";
}

function List({ values }: { values: TracedValuesValue[] }) {
  const [shown, more] = useFirst(values, 200);
  return (
    <>
      <ul class="panel lines" aria-label="Values">
        {shown.map(({ path, settings }) => (
          <li key={path} class="value">
            <code class="value-path">{visible(path)}</code>
            {settings.map((setting, at) => (
              <div key={at} class={at > 0 ? "value-setting muted" : "value-setting"}>
                <span>
                  {at > 0 && "overrides "}
                  {setting.json === null ? (
                    <span class="value-mask">masked</span>
                  ) : (
                    <code>{visible(setting.json)}</code>
                  )}
                </span>{" "}
                <span>
                  {sourceOf(setting)} <code class="muted">{visible(setting.place)}</code>
                </span>
              </div>
            ))}
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
