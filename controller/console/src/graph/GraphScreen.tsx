import { Title } from "../parts/Page";

export function GraphScreen() {
  return <Title>Graph</Title>;
}
