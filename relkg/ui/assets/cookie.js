export default function ({ data }) {
  document.cookie = `${data.name}=${data.value}; max-age=31536000; path=/; samesite=strict`;
}
