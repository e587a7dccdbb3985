import { Title } from "../parts/Page";

export function OverviewScreen() {
  return <Title>Overview</Title>;
}
