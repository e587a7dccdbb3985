import { Title } from "../parts/Page";

export function ChangesScreen() {
  return <Title>Changes</Title>;
}
