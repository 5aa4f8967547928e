// The cases that this browser keeps, by their keys: {key, person, at, fields, state, address, fault}.
// Phones hold these across upgrades, so a change of that shape must still read the older one.
const STORE = "cases";

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function inStore(mode, act) {
  const opening = indexedDB.open("plantclinic", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "key" });
  const database = await finished(opening);
  try {
    const transaction = database.transaction(STORE, mode, { durability: "strict" });
    const request = act(transaction.objectStore(STORE));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return request.result;
  } finally {
    database.close();
  }
}

export const put = (entry) => inStore("readwrite", (store) => store.put(entry));
export const remove = (key) => inStore("readwrite", (store) => store.delete(key));
export const get = (key) => inStore("readonly", (store) => store.get(key));

export async function all() {
  return (await inStore("readonly", (store) => store.getAll())).sort((one, other) => one.at - other.at);
}
