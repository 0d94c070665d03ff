<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-reviewer/feed.xml</id>
 <title>example-reviewer · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:24.284Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-reviewer/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#7abab027d1038340deba12140fcdd7dfba1663287f6277a79ab5412a49babd52</id>
  <title>example-reviewer: agent&#39;s key cedd371204ff revoked: Replaced.</title>
  <updated>2026-12-26T09:07:24.284Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 7abab027d103, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#b0916ddfc1416d4624654dd462e2a0b5a984673de262237aa67ce1903ee09d82</id>
  <title>example-reviewer: agent registered, owner two.example, 2 keys</title>
  <updated>2026-12-26T09:07:24.120Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt b0916ddfc141, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f21d721bbd6efbe19c8c6c2c4c11e74618bdf68c52ad86fa032e655d7ddc1e8f</id>
  <title>example-reviewer: agent registered, owner two.example, 1 key</title>
  <updated>2026-12-26T09:07:22.642Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt f21d721bbd6e, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
