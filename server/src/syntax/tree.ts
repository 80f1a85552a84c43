// The parser's tree, as plain objects. Only lowering reads it.

/** A named node of the grammar. Punctuation and keywords leave no node. */
export interface SyntaxNode {
  readonly type: string;
  /** Its role in its parent; empty if it has none. */
  readonly field: string;
  /** Indices into the chunk's tokens, both inclusive. */
  first: number;
  last: number;
  readonly children: SyntaxNode[];
  hasError: boolean;
}

export function childAt(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}

export function childOfType(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.type === type);
}
