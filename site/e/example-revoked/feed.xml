<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-revoked/feed.xml</id>
 <title>example-revoked · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:54:09.259Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-revoked/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#97e9f9df417496099d71bcc391864110e059e77b3e055f934411a3cfc5b0b999</id>
  <title>example-revoked: REVOKED: The exam reached a test deployment.</title>
  <updated>2026-12-30T07:54:09.259Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 97e9f9df4174, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#b7543a702d546b331c3649dc0980a87d22c92471b7cf0467c631ae2130cd5da2</id>
  <title>example-revoked: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:39.008Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt b7543a702d54, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
