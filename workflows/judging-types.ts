export interface LlmUsage {
  calls: number;
  tokens: number;
  dollars: number;
}
