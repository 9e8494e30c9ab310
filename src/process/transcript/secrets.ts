// Which values are kept out of what a run stores.

export interface Secret {
  /** The variable that holds it. */
  name: string;
  value: string;
  /** Masked only between the colon and the `@` of a URL, as it is too ordinary to mask elsewhere. */
  onlyInUrl?: boolean;
}

const SECRET_NAME =
  /SECRET|TOKEN(?!I[ZS]E)|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)KEY|(^|_)(KEYS?|PASS|PWD|PAT|AUTH|AUTHORIZATION|COOKIE|SALT|DSN|WEBHOOK)(_|$)/;

/** Such a variable says something about a secret, and is none. */
const DESCRIBING_NAME =
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|HOST|DOMAIN|ENDPOINT|TYPE|MODE|METHOD|PROVIDER|HELPER|STORE|BACKEND|PREFIX|ALGORITHM|TTL|STRATEGY|DRIVER|MODEL|EXPIRY|EXPIRES_IN|LIFETIME|ISSUER|AUDIENCE|REGION)$|(AUTH|TOKEN)_UR[LI]$|^GIT_CONFIG_KEY_|^(OLD)?PWD$/;

/** Settings have such names too, as in `CACHE_KEY=session`. No real key is a short plain word. */
const LOOSE_NAME = /(^|_)((?<!(API|ACCESS|PRIVATE)_)KEYS?|AUTH|COOKIE)(?=_|$)/g;
const PLAIN_WORD = /^[A-Z]?[a-z]{1,12}$/;

const MIN_LENGTH = 6;

const ORDINARY_VALUE =
  /^(\d{1,9}|password|secret|changeme|example|default|postgres|mariadb|development|production|testing|enabled|disabled|required|optional|undefined|localhost)$/i;

/** A base64 key can start with a slash too, but hardly with a folder's name. */
const PATH = /^((~|\.\.?|\/([a-z]{3,}|Users|Library|Volumes))\/|[A-Za-z]:\\)/;

const URL_LOGIN = /:\/\/([^\s/:@]*)(?::([^\s/]+))?@/g;

export function secretsIn(variables: Record<string, string | undefined>): Secret[] {
  return Object.entries(variables).flatMap(([name, value = ""]) => [
    ...namesSecret(name, value) ? linesOf(value).map((value) => ({ name, value })) : [],
    ...urlPasswords(name, value),
  ]);
}

function namesSecret(name: string, value: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_").toUpperCase();
  const telling = PLAIN_WORD.test(value) ? words.replace(LOOSE_NAME, "") : words;
  return SECRET_NAME.test(telling) && !DESCRIBING_NAME.test(words);
}

/** Each line of a key is masked alone, so that it is found however it is indented or joined. */
function linesOf(value: string): string[] {
  return value.split(/[\r\n]/).map((line) => line.trim())
    .filter((line) => isDistinctive(line) && !/^-----[A-Z ]+-----$/.test(line));
}

function isDistinctive(value: string): boolean {
  return value.length >= MIN_LENGTH && !ORDINARY_VALUE.test(value) && !PATH.test(value);
}

function urlPasswords(name: string, text: string): Secret[] {
  return [...text.matchAll(URL_LOGIN)].flatMap(([, user = "", password]): Secret[] => {
    // A token can stand in the user's place, as in a git remote.
    if (!password) return user.length >= 20 ? [{ name, value: user }] : [];
    const onlyInUrl = !isDistinctive(password) || password === user;
    const spellings = onlyInUrl ? [password] : [password, decoded(password)];
    return spellings.map((value) => ({ name, value, onlyInUrl }));
  });
}

function decoded(text: string): string {
  try {
    const plain = decodeURIComponent(text);
    return isDistinctive(plain) && !/[\r\n]/.test(plain) ? plain : text;
  } catch {
    return text;
  }
}
