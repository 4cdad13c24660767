export default function ({ data }) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `${data.name}=${data.value}; max-age=${data.seconds}; path=${data.path}; samesite=strict${secure}`;
}
