const test =
  (pattern: RegExp) =>
  (name: string): boolean =>
    pattern.test(name);
export const GUESS = {
  takesOwnership: test(
    /free|release|destroy|delet|dealloc|dispose|discard|tear_?down|clean|close|shutdown|finali[sz]e|reset|recycle|push|emplace|insert|append|register|adopt|attach|wrap|own|_ptr$|blob|guard|defer|tuple|pair|^(add|put|store|set)([A-Z_]|$)|drop(?!out)/i,
  ),
  checksErrors: test(/check|error|assert|verify|safe/i),
  changesEachTime: test(/rand|time|next|read|getc|getline|poll|pop|query|alloc|create|open|make|new|use_count|unique/i),
  times: test(/time|clock|tic|toc|bench/i),
  keeps: test(/(^|_)(set|bind|keep|hold|create)(_|$)|(Set|Bind|Create)(?!Vector|Matrix|[a-z])/),
  constructs: test(/^[A-Z]/),
  meansSuccess: test(/success$/i),
};
