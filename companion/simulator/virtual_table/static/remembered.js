// The player's own choices, which outlast a reload. Each tab of the browser has its own.

/** An object that starts as `defaults`, and is stored whenever one of its fields is set. */
export function remembered(name, defaults) {
  const key = `table.${name}`;
  const values = { ...defaults, ...JSON.parse(sessionStorage.getItem(key)) };
  return new Proxy(values, {
    set(_, field, value) {
      values[field] = value;
      sessionStorage.setItem(key, JSON.stringify(values));
      return true;
    },
  });
}
