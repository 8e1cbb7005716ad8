/** Whether a value of a token's shape only shows where the token goes. */
export function isPlaceholderToken(value: string): boolean {
  return /x{8}|X{8}|0{16}|example|EXAMPLE|placeholder|PLACEHOLDER|REDACTED|(?:^|[_-])(?:your|YOUR)|[_-](?:here|HERE)$/.test(
    value,
  );
}

/** Whether what stands in the place of a password is a variable, a template field or a mask. */
export function isPlaceholderPassword(value: string): boolean {
  return (
    /^(?:\\?\$[{(]|#\{|\{\{|%[({]|\[REDACTED)/.test(value) ||
    /^(?:<.*>|\{.*\}|\[.*\]|%\w+%|%[sv]|\\?\$(?:[A-Z_][A-Z\d_]*|\d|[a-z_]*(?:pass|pw|secret|token|key)[a-z_]*))$/.test(
      value,
    ) ||
    /^(?:[*.…•#]+|[xX]{3,}|(?:[A-Z]+_)*(?:PASSWORD|PASS|REDACTED)|(?:your|YOUR)[\w-]*)$/.test(value)
  );
}
