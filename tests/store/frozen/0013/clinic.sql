BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0013');
CREATE TABLE ban_lists (
	region VARCHAR NOT NULL, 
	series VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	as_of DATE NOT NULL, 
	bans JSON NOT NULL, 
	PRIMARY KEY (region, series)
);
INSERT INTO "ban_lists" VALUES('NZ','fictional list','FICTIONAL list','2025-10-01','[{"region":"NZ","active":"endosulfan","source":"FICTIONAL list","since":null}]');
CREATE TABLE bans (
	region VARCHAR NOT NULL, 
	active VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	since DATE, 
	PRIMARY KEY (region, active, source)
);
INSERT INTO "bans" VALUES('FR','cyazofamid','FICTIONAL decree',NULL);
CREATE TABLE blocks (
	"key" VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	reason VARCHAR, 
	day DATE NOT NULL, 
	holds JSON NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "blocks" VALUES('folpet','folpet','FICTIONAL reason','2025-10-01','[]');
CREATE TABLE chunks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	version INTEGER NOT NULL, 
	section INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	page INTEGER, 
	last_page INTEGER, 
	headers JSON NOT NULL, 
	FOREIGN KEY(version) REFERENCES documents (version) ON DELETE CASCADE
);
INSERT INTO "chunks" VALUES(1,1,0,0,258,NULL,NULL,'[]');
CREATE TABLE consultation_keys (
	owner VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	consultation VARCHAR NOT NULL, 
	PRIMARY KEY (owner, "key")
);
INSERT INTO "consultation_keys" VALUES('north','first','0','84e7777c69e6');
CREATE TABLE consultation_listings (
	consultation INTEGER NOT NULL, 
	recipe VARCHAR NOT NULL, 
	place INTEGER NOT NULL, 
	crop VARCHAR, 
	problem VARCHAR, 
	district VARCHAR, 
	region VARCHAR, 
	excerpt VARCHAR, 
	words VARCHAR NOT NULL, 
	PRIMARY KEY (consultation), 
	FOREIGN KEY(consultation) REFERENCES consultations (sequence) ON DELETE CASCADE
);
CREATE TABLE consultation_photos (
	consultation VARCHAR NOT NULL, 
	sha256 VARCHAR NOT NULL, 
	jpeg BLOB NOT NULL, 
	PRIMARY KEY (consultation, sha256)
);
INSERT INTO "consultation_photos" VALUES('84e7777c69e6','0000000000000000000000000000000000000000000000000000000000000000',X'FFD800');
CREATE TABLE consultations (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	crop VARCHAR, 
	problem VARCHAR, 
	day DATE NOT NULL, 
	snapshot_version INTEGER NOT NULL, 
	snapshot JSON NOT NULL, 
	UNIQUE (id)
);
INSERT INTO "consultations" VALUES(2,'84e7777c69e6','north','prescribed','tomato','late blight','2025-10-01',1,'{"id":"84e7777c69e6","owner":"north","day":"2025-10-01","case":{"crop":"tomato","problem":"late blight","symptoms":null,"notes":null,"severity":null,"affected_part":null,"field_distribution":null,"district":null,"onset":null,"region":"FR","stage":null,"harvest":null,"setting":null,"user":null,"flowering":null,"used":null,"area":"2 ha","tank":null,"water":null,"limit":5,"lang":"en","accept_old_register":false},"photos":[],"status":"prescribed","reason":null,"diagnosis":{"crop":"tomato","problem":"late blight","confidence":null,"rationale":"The problem was named by the user, and has not been checked.","method":"user"},"candidates":[],"display_names":{"tomato/late blight":"late blight on tomato"},"signs":"Large, greasy, grey-green to brown patches that spread within days, with white down at their edge underneath when damp. Stems blacken, and fruit turns brown but stays firm. Early blight is slower and ringed; gray mold grows a thick grey fur.","measures":[{"kind":"prevention","text":"Grow a resistant variety, away from potatoes and under a rain shelter if you can. Destroy volunteer potatoes and heaps of discarded tubers.","source":null},{"kind":"prevention","text":"Keep leaves dry: give plants room, water the soil rather than the foliage, and air tunnels and greenhouses well.","source":null},{"kind":"monitoring","text":"Look often in humid weather with average temperatures of 10 to 26 °C (50 to 78 °F), and follow local blight warnings.","source":{"title":"Late blight","publisher":"UC IPM, University of California","url":"https://ipm.ucanr.edu/PMG/GARDEN/VEGES/DISEASES/lateblight.html"}},{"kind":"non_chemical","text":"Remove blighted parts at once, and whole plants if badly hit. Leave them in a closed bag in the sun before you dispose of them. Warn neighbours who grow tomatoes or potatoes.","source":{"title":"Information about late blight for gardeners","publisher":"USAblight","url":"https://usablight.org/managing-late-blight/information-about-late-blight-for-gardeners/"}},{"kind":"non_chemical","text":"Do not work or pick among wet plants. Visit affected rows last, then clean hands and tools. Remove or bury the crop''s remains promptly after harvest.","source":null},{"kind":"timing","text":"Do not wait: sprays work best before infection, and the first spot or a local warning is the signal to protect healthy plants. No spray saves a plant that is already collapsing.","source":null}],"registers":[{"region":"FR","source":"ANSES E-Phy","as_of":"2025-09-01","kind":"register"}],"options":[{"product":"FICTIONAL A","registration":"0-A","other_names":[],"actives":["azoxystrobin"],"composition":"azoxystrobine (Azoxystrobin) 1.0 g/L","modes_of_action":["FRAC 11"],"authorisation":"authorised","user":"professional","biocontrol":false,"organic":false,"method":"foliar","dose":{"min":2.0,"max":2.0,"unit":"L/ha","basis":"product","dilution":null,"dilution_max":null,"measure":null,"ounce_unclear":false,"water":null,"as_written":"2.0 L/ha"},"phi_days":7,"phi_note":null,"grazing":null,"first_stage":null,"last_stage":null,"max_applications":2,"conditions":[],"restrictions":[],"notes":[],"checks":{"source":"passed","registration":"passed","bans":"passed","crop":"passed","target":"passed","completeness":"passed","conditions":"passed","review":"passed","user":"not_done","setting":"not_done","stage":"not_done","harvest":"not_done","flowering":"not_done","season":"not_done"},"safety":{"reentry_hours":null,"spray_interval_days":null,"reentry":["The register gives no re-entry time.","By law, stay out for at least 6 hours, or 8 in an enclosed space (Arrêté du 4 mai 2017, article 3)."],"protective_equipment":["The register lists none. Follow the label."],"bees":["The register has no statement on bees for this product. That does not show it to be safe for them.","By law, a crop in flower may be treated only from 2 hours before sunset to 3 hours after (Arrêté du 20 novembre 2021)."],"water":["The register gives no buffer for this use. Follow the label, and keep it away from water."],"hazards":["The register lists no hazard statement. Check the label."],"buffers_m":{}},"mix":{"product_total":{"value":4.0,"unit":"L"},"product_per_tank":null,"water_per_tank":null,"tanks":null,"product_last_tank":null,"water_last_tank":null},"register":{"region":"FR","source":"ANSES E-Phy","as_of":"2025-09-01","kind":"register"},"statements":[],"sources":{"product":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"nom produit\"","quote":"FICTIONAL A"},"registration":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"numero AMM\"","quote":"0-A"},"actives":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"Substances actives\"","quote":"azoxystrobine (Azoxystrobin) 1.0 g/L"},"method":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"identifiant usage\"","quote":"Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)"},"authorisation":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"etat usage\"","quote":"Autorisé"},"user":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"gamme usage\"","quote":"Professionnel"},"phi_days":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"delai avant recolte jour\"","quote":"7"},"dose":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"dose retenue\"","quote":"2.0 L/ha"},"max_applications":{"document":"usages_des_produits_autorises_Windows-1252.csv","locator":"row 2, column \"nombre max d''application\"","quote":"2"}},"entry":null,"review":null}],"rejected":[{"product":"FICTIONAL B","registration":"0-B","code":"banned","reason":"cyazofamid is banned (FICTIONAL decree)."}],"questions":[{"code":"ask_user","message":"Are you a professional or an amateur? (--user)"},{"code":"ask_setting","message":"Is the crop in the open field or under cover? (--setting)"},{"code":"ask_stage","message":"At which BBCH growth stage is the crop? (--stage)"},{"code":"ask_harvest","message":"When is the next harvest? (--harvest)"},{"code":"ask_flowering","message":"Is the crop in flower? (--flowering or --not-flowering)"},{"code":"ask_season","message":"Which actives have you applied this season? (--used, once for each application, or --used none)"},{"code":"ask_tank","message":"How much does the tank hold? (--tank)"},{"code":"ask_water","message":"How much water does your sprayer put on, such as 200 L/ha? (--water)"}],"warnings":[{"code":"history_not_advice","message":"Past cases are history, not advice: what they name may be unsuitable or illegal now, and their doses are unchecked. Spray only by a prescription from the register, and the label."},{"code":"read_the_label","message":"The label on the product is what binds you. Read it before you mix, and use one option, not several."}],"similar_cases":[{"id":"9a2c7b8b6563f54df382","similarity":1.0,"matched_fields":["crop"],"matched_words":["late","blight"],"actives":[{"active":"azoxystrobin","status":"registered","reason":{"code":"standing_registered","message":"The register of FR has a use of it for this crop and problem. Its conditions and dose may differ from the record''s."},"cautions":[]}],"record":{"date":null,"month":null,"region":null,"district":null,"field_distribution":null,"setting":null,"crop":"tomato","stage":null,"affected_part":null,"affected_area":null,"severity":null,"symptoms":"dark greasy patches on leaves with white mould beneath","notes":null,"id":"9a2c7b8b6563f54df382","diagnosis":"late blight","prescription":null,"quantity":null,"advice":null,"application_method":null,"field_measures":null,"outcome":null,"actives":["azoxystrobin"]}},{"id":"ef6e0ff2e0dc8e77dd82","similarity":1.0,"matched_fields":["crop"],"matched_words":["late","blight"],"actives":[{"active":"azoxystrobin","status":"registered","reason":{"code":"standing_registered","message":"The register of FR has a use of it for this crop and problem. Its conditions and dose may differ from the record''s."},"cautions":[]}],"record":{"date":null,"month":null,"region":null,"district":null,"field_distribution":null,"setting":null,"crop":"tomato","stage":null,"affected_part":null,"affected_area":null,"severity":null,"symptoms":"greasy dark patches spreading on leaves","notes":null,"id":"ef6e0ff2e0dc8e77dd82","diagnosis":"late blight","prescription":null,"quantity":null,"advice":null,"application_method":null,"field_measures":null,"outcome":null,"actives":["azoxystrobin"]}},{"id":"636ab1ca22a14e97546c","similarity":1.0,"matched_fields":["crop"],"matched_words":["late","blight"],"actives":[{"active":"azoxystrobin","status":"registered","reason":{"code":"standing_registered","message":"The register of FR has a use of it for this crop and problem. Its conditions and dose may differ from the record''s."},"cautions":[]}],"record":{"date":null,"month":null,"region":null,"district":null,"field_distribution":null,"setting":null,"crop":"tomato","stage":null,"affected_part":null,"affected_area":null,"severity":null,"symptoms":"leaves have dark greasy patches and white mould","notes":null,"id":"636ab1ca22a14e97546c","diagnosis":"late blight","prescription":null,"quantity":null,"advice":null,"application_method":null,"field_measures":null,"outcome":null,"actives":["azoxystrobin"]}},{"id":"0204bda83959fcbb9ca8","similarity":1.0,"matched_fields":["crop"],"matched_words":["late","blight"],"actives":[{"active":"azoxystrobin","status":"registered","reason":{"code":"standing_registered","message":"The register of FR has a use of it for this crop and problem. Its conditions and dose may differ from the record''s."},"cautions":[]}],"record":{"date":null,"month":null,"region":null,"district":null,"field_distribution":null,"setting":null,"crop":"tomato","stage":null,"affected_part":null,"affected_area":null,"severity":null,"symptoms":"dark greasy patches on leaves after rain","notes":null,"id":"0204bda83959fcbb9ca8","diagnosis":"late blight","prescription":null,"quantity":null,"advice":null,"application_method":null,"field_measures":null,"outcome":null,"actives":["azoxystrobin"]}}],"trace":[{"agent":"diagnosis","message":"The problem was named by the user, and has not been checked."},{"agent":"cases","message":"Found 4 similar past case(s), and checked their actives."},{"agent":"supervisor","message":"A pesticide could help: asking the prescriber."},{"agent":"prescriber","message":"Drafted 2 use(s) listed under this crop and problem."},{"agent":"critic","message":"Checked 2 against the source and the case, and rejected 1. (banned 1)"},{"agent":"supervisor","message":"Asking the prescriber for a shortlist of those that stand."},{"agent":"prescriber","message":"Shortlisted 1, and worked out the amounts where the job was given."},{"agent":"critic","message":"Checked 1 against the source and the case, and rejected 0."},{"agent":"supervisor","message":"Releasing the options that the critic passed."}],"account":null,"photo_assessment":null,"model_opinion":null}');
CREATE TABLE credentials (
	digest VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	label VARCHAR NOT NULL, 
	created INTEGER NOT NULL, 
	used INTEGER, 
	PRIMARY KEY (digest), 
	FOREIGN KEY(owner) REFERENCES users (name)
);
INSERT INTO "credentials" VALUES('a3a23f045f5c46b74c75118ca3dde7779b5cec4e5affbdee7f190b88c773b79a','7fe4d98f668d','north','script','FICTIONAL script',1798686945,NULL);
CREATE TABLE document_changes (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	version INTEGER NOT NULL
, mark BIGINT DEFAULT '0' NOT NULL);
INSERT INTO "document_changes" VALUES(1,1,8751967764630270238);
CREATE TABLE document_sources (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	origin VARCHAR NOT NULL, 
	sha256 VARCHAR, 
	recipe VARCHAR, 
	options JSON NOT NULL, 
	warnings JSON NOT NULL, 
	UNIQUE (origin)
);
INSERT INTO "document_sources" VALUES(1,'/clinic/guide.md','9ba4e480a827ff0bbf17dc8ae916025a28dca87865766921c023b20203aa59d1','4 1500/150','{"region":"US","kind":"guidance"}','[]');
CREATE TABLE document_tables (
	version INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	rows JSON NOT NULL, 
	cells JSON NOT NULL, 
	PRIMARY KEY (version, number), 
	FOREIGN KEY(version) REFERENCES documents (version) ON DELETE CASCADE
);
INSERT INTO "document_tables" VALUES(1,0,'[{"start":226,"end":242,"role":"header"},{"start":243,"end":258,"role":"data"}]','[{"row":0,"column":0,"span":1,"start":228,"end":233,"page":null},{"row":0,"column":1,"span":1,"start":236,"end":240,"page":null},{"row":1,"column":0,"span":1,"start":245,"end":249,"page":null},{"row":1,"column":1,"span":1,"start":252,"end":256,"page":null}]');
CREATE TABLE documents (
	version INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id INTEGER, 
	source_id INTEGER NOT NULL, 
	active BOOLEAN NOT NULL, 
	digest VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	format VARCHAR NOT NULL, 
	sha256 VARCHAR NOT NULL, 
	region VARCHAR, 
	language VARCHAR, 
	url VARCHAR, 
	"row" VARCHAR, 
	date DATE, 
	added DATE NOT NULL, 
	pages INTEGER, 
	recognised_pages JSON NOT NULL, 
	page_starts JSON NOT NULL, 
	text VARCHAR NOT NULL, 
	FOREIGN KEY(source_id) REFERENCES document_sources (id)
);
INSERT INTO "documents" VALUES(1,1,1,1,'99049ea25de3c90e0721e2813a1e7330f8968118d0f6579d9ad15489b4313380','Late blight of tomato','guidance','markdown','e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f','US','en',NULL,NULL,NULL,'2025-10-01',NULL,'[]','[]','Late blight of tomato

Late blight attacks tomato and potato. Leaves show dark greasy patches.

Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato. The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days.

| month | risk |
| June | high |');
CREATE TABLE entity_names (
	id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	method VARCHAR NOT NULL, 
	entity VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	spelling VARCHAR NOT NULL, 
	target VARCHAR, 
	PRIMARY KEY (id), 
	FOREIGN KEY(version) REFERENCES documents (version) ON DELETE CASCADE
);
INSERT INTO "entity_names" VALUES(1,1,'rules','disease:tomato/lateblight','title','Late blight of tomato','lateblight of tomato',NULL);
INSERT INTO "entity_names" VALUES(2,1,'rules','disease:tomato/lateblight','short','Late blight','lateblight',NULL);
INSERT INTO "entity_names" VALUES(3,1,'rules','disease:tomato/lateblight','short','晚疫病','晚疫病',NULL);
INSERT INTO "entity_names" VALUES(4,1,'rules','disease:tomato/lateblight','short','mildiou','mildiou',NULL);
INSERT INTO "entity_names" VALUES(5,1,'rules','plant:tomato','mention','tomato','tomato',NULL);
INSERT INTO "entity_names" VALUES(6,1,'rules','plant:potato','mention','potato','potato',NULL);
CREATE TABLE extractions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	version INTEGER NOT NULL, 
	method VARCHAR NOT NULL, 
	recipe VARCHAR NOT NULL, 
	lends BOOLEAN NOT NULL, 
	lenders VARCHAR, 
	borrowed VARCHAR, 
	FOREIGN KEY(version) REFERENCES documents (version) ON DELETE CASCADE
);
INSERT INTO "extractions" VALUES(1,1,'rules','7-f476e2aab5b84b8c',0,'0:None','4f53cda18c2baa0c');
CREATE TABLE facts (
	id INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	method VARCHAR NOT NULL, 
	subject VARCHAR NOT NULL, 
	relation VARCHAR NOT NULL, 
	object VARCHAR NOT NULL, 
	extractor VARCHAR NOT NULL, 
	start INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	page INTEGER, 
	details JSON NOT NULL, 
	subject_name VARCHAR NOT NULL, 
	object_name VARCHAR NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(version) REFERENCES documents (version) ON DELETE CASCADE
);
INSERT INTO "facts" VALUES(1,1,'rules','disease:tomato/lateblight','damages','plant:tomato','fields',0,21,NULL,'{}','Late blight of tomato','tomato');
INSERT INTO "facts" VALUES(2,1,'rules','disease:tomato/lateblight','damages','plant:potato','tags',23,61,NULL,'{}','Late blight of tomato','potato');
CREATE TABLE home_names (
	name VARCHAR NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE jobs (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	day DATE NOT NULL, 
	files JSON NOT NULL, 
	options JSON NOT NULL, 
	state VARCHAR NOT NULL, 
	attempts INTEGER NOT NULL, 
	step VARCHAR, 
	done BIGINT NOT NULL, 
	total BIGINT NOT NULL, 
	result JSON, 
	error JSON, 
	UNIQUE (id)
);
INSERT INTO "jobs" VALUES(1,'a1','north','ban_import','2025-10-01','["bans.csv"]','{"region":"NZ","source":"FICTIONAL upload","as_of":"2025-10-01"}','queued',0,NULL,0,0,NULL,NULL);
CREATE TABLE products (
	register_id INTEGER NOT NULL, 
	registration VARCHAR NOT NULL, 
	statements JSON NOT NULL, 
	PRIMARY KEY (register_id, registration), 
	FOREIGN KEY(register_id) REFERENCES registers (id)
);
CREATE TABLE record_batches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name VARCHAR NOT NULL, 
	day DATE NOT NULL, 
	consultation_id VARCHAR, 
	active BOOLEAN NOT NULL, 
	columns JSON NOT NULL, recipe VARCHAR, 
	UNIQUE (consultation_id)
);
INSERT INTO "record_batches" VALUES(1,'cases.csv','2025-10-01',NULL,1,'{"crop":"crop","symptoms":"symptoms","diagnosis":"diagnosis","prescription":"prescription","advice":"advice"}','1-a9ae86f5edda71c1');
INSERT INTO "record_batches" VALUES(2,'84e7777c69e6','2025-10-01','84e7777c69e6',1,'{}','1-a9ae86f5edda71c1');
CREATE TABLE record_changes (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	batch_id INTEGER NOT NULL
, mark BIGINT DEFAULT '0' NOT NULL);
INSERT INTO "record_changes" VALUES(1,1,6182584011108149800);
INSERT INTO "record_changes" VALUES(2,2,8209763319488095737);
CREATE TABLE record_listings (
	place INTEGER NOT NULL, 
	record INTEGER NOT NULL, 
	batch_id INTEGER NOT NULL, 
	crop VARCHAR, 
	problem VARCHAR, 
	district VARCHAR, 
	region VARCHAR, 
	described BOOLEAN NOT NULL, 
	advised VARCHAR NOT NULL, 
	words VARCHAR NOT NULL, 
	PRIMARY KEY (place), 
	FOREIGN KEY(record) REFERENCES records (sequence) ON DELETE CASCADE
);
INSERT INTO "record_listings" VALUES(1,1,1,'tomato','late blight',NULL,NULL,0,'azoxystrobin',' tomato dark greasy patch on leave with white mould beneath 9a2c7b8b6563f54df382 late blight azoxystrobin azoxystrobin  tomato 番茄 tomate late blight 晚疫病 mildiou ');
INSERT INTO "record_listings" VALUES(2,2,1,'tomato','late blight',NULL,NULL,0,'azoxystrobin',' tomato greasy dark patch spreading on leave ef6e0ff2e0dc8e77dd82 late blight azoxystrobin azoxystrobin  tomato 番茄 tomate late blight 晚疫病 mildiou ');
INSERT INTO "record_listings" VALUES(3,3,1,'tomato','late blight',NULL,NULL,0,'azoxystrobin',' tomato leave have dark greasy patch and white mould 636ab1ca22a14e97546c late blight azoxystrobin azoxystrobin  tomato 番茄 tomate late blight 晚疫病 mildiou ');
INSERT INTO "record_listings" VALUES(4,4,1,'tomato','late blight',NULL,NULL,0,'azoxystrobin',' tomato dark greasy patch on leave after rain 0204bda83959fcbb9ca8 late blight azoxystrobin azoxystrobin  tomato 番茄 tomate late blight 晚疫病 mildiou ');
INSERT INTO "record_listings" VALUES(5,5,1,'tomato','aphids',NULL,NULL,0,'endosulfan',' tomato small green insect clustered on shoot 4dc442c24835eb4ca74e aphid endosulfan fictional 77 ml a tank endosulfan  tomato 番茄 tomate aphid 蚜虫 puceron ');
INSERT INTO "record_listings" VALUES(6,6,1,'tomato','aphids',NULL,NULL,0,'endosulfan',' tomato sticky shoot with small green insect 8718d5e45ab83b5ac250 aphid endosulfan fictional 77 ml a tank endosulfan  tomato 番茄 tomate aphid 蚜虫 puceron ');
INSERT INTO "record_listings" VALUES(7,7,1,'tomato','aphids',NULL,NULL,0,'endosulfan',' tomato green insect curling the young shoot f793c6afe308f12535c1 aphid endosulfan fictional 77 ml a tank endosulfan  tomato 番茄 tomate aphid 蚜虫 puceron ');
INSERT INTO "record_listings" VALUES(8,8,1,'tomato','aphids',NULL,NULL,0,'endosulfan',' tomato shoot covered in small green insect 549382bb6e00f31d7ec9 aphid endosulfan fictional 77 ml a tank endosulfan  tomato 番茄 tomate aphid 蚜虫 puceron ');
INSERT INTO "record_listings" VALUES(198514730598409,9,2,'tomato','late blight',NULL,'fr',0,'azoxystrobin',' fr tomato 84e7777c69e6 late blight azoxystrobin fictional a 0 a azoxystrobin  tomato 番茄 tomate late blight 晚疫病 mildiou ');
CREATE TABLE records (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	batch_id INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	fields JSON NOT NULL, 
	cells JSON NOT NULL, 
	FOREIGN KEY(batch_id) REFERENCES record_batches (id)
);
INSERT INTO "records" VALUES(1,1,'9a2c7b8b6563f54df382','{"crop":"tomato","symptoms":"dark greasy patches on leaves with white mould beneath","id":"9a2c7b8b6563f54df382","diagnosis":"late blight","prescription":"azoxystrobin","actives":["azoxystrobin"]}','{"crop":"tomato","symptoms":"dark greasy patches on leaves with white mould beneath","diagnosis":"late blight","prescription":"azoxystrobin"}');
INSERT INTO "records" VALUES(2,1,'ef6e0ff2e0dc8e77dd82','{"crop":"tomato","symptoms":"greasy dark patches spreading on leaves","id":"ef6e0ff2e0dc8e77dd82","diagnosis":"late blight","prescription":"azoxystrobin","actives":["azoxystrobin"]}','{"crop":"tomato","symptoms":"greasy dark patches spreading on leaves","diagnosis":"late blight","prescription":"azoxystrobin"}');
INSERT INTO "records" VALUES(3,1,'636ab1ca22a14e97546c','{"crop":"tomato","symptoms":"leaves have dark greasy patches and white mould","id":"636ab1ca22a14e97546c","diagnosis":"late blight","prescription":"azoxystrobin","actives":["azoxystrobin"]}','{"crop":"tomato","symptoms":"leaves have dark greasy patches and white mould","diagnosis":"late blight","prescription":"azoxystrobin"}');
INSERT INTO "records" VALUES(4,1,'0204bda83959fcbb9ca8','{"crop":"tomato","symptoms":"dark greasy patches on leaves after rain","id":"0204bda83959fcbb9ca8","diagnosis":"late blight","prescription":"azoxystrobin","actives":["azoxystrobin"]}','{"crop":"tomato","symptoms":"dark greasy patches on leaves after rain","diagnosis":"late blight","prescription":"azoxystrobin"}');
INSERT INTO "records" VALUES(5,1,'4dc442c24835eb4ca74e','{"crop":"tomato","symptoms":"small green insects clustered on shoots","id":"4dc442c24835eb4ca74e","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank","actives":["endosulfan"]}','{"crop":"tomato","symptoms":"small green insects clustered on shoots","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank"}');
INSERT INTO "records" VALUES(6,1,'8718d5e45ab83b5ac250','{"crop":"tomato","symptoms":"sticky shoots with small green insects","id":"8718d5e45ab83b5ac250","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank","actives":["endosulfan"]}','{"crop":"tomato","symptoms":"sticky shoots with small green insects","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank"}');
INSERT INTO "records" VALUES(7,1,'f793c6afe308f12535c1','{"crop":"tomato","symptoms":"green insects curling the young shoots","id":"f793c6afe308f12535c1","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank","actives":["endosulfan"]}','{"crop":"tomato","symptoms":"green insects curling the young shoots","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank"}');
INSERT INTO "records" VALUES(8,1,'549382bb6e00f31d7ec9','{"crop":"tomato","symptoms":"shoots covered in small green insects","id":"549382bb6e00f31d7ec9","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank","actives":["endosulfan"]}','{"crop":"tomato","symptoms":"shoots covered in small green insects","diagnosis":"aphids","prescription":"endosulfan","advice":"FICTIONAL: 77 mL a tank"}');
INSERT INTO "records" VALUES(9,2,'84e7777c69e6','{"date":"2025-10-01","region":"FR","crop":"tomato","id":"84e7777c69e6","diagnosis":"late blight","prescription":"azoxystrobin","advice":"FICTIONAL A (0-A)","actives":["azoxystrobin"]}','{}');
CREATE TABLE registers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	region VARCHAR NOT NULL, 
	series VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	digest VARCHAR NOT NULL, 
	as_of DATE NOT NULL, 
	starter BOOLEAN NOT NULL, 
	active BOOLEAN NOT NULL, 
	details JSON NOT NULL
);
INSERT INTO "registers" VALUES(2,'FR','ephy','ANSES E-Phy','fba1fdfca1316fc8d46bcb24402970b782350c8928fb1e5e3b84e508d6a248a7','2025-09-01',0,1,'{"written":false,"kind":"register","documents":[],"dated":true,"columns":{"kind":"type produit","registration":"numero AMM","product":"nom produit","other_names":"seconds noms commerciaux","user":"gamme usage","mentions":"mentions autorisees","actives":"Substances actives","functions":"fonctions","formulation":"formulations","label":"identifiant usage","decided":"date decision","first_stage":"stade cultural min (BBCH)","last_stage":"stade cultural max (BBCH)","authorisation":"etat usage","dose":"dose retenue","dose_unit":"dose retenue unite","phi_days":"delai avant recolte jour","phi_stage":"delai avant recolte bbch","max_applications":"nombre max d''application","use_until":"date fin utilisation","condition":"condition emploi","buffer_water":"ZNT aquatique (en m)","buffer_arthropods":"ZNT arthropodes non cibles (en m)","buffer_plants":"ZNT plantes non cibles (en m)","spray_interval_days":"intervalle minimum entre applications (jour)"},"covers":{}}');
INSERT INTO "registers" VALUES(3,'ZZ','written:e864e502c3f706ae','Register table','a0da57d0229490565a61f5e2c33b22b3d38d385ab503620a46acdb8e0003434c','2025-10-01',0,1,'{"written":true,"kind":"register","documents":[],"dated":true,"columns":{},"covers":{}}');
INSERT INTO "registers" VALUES(4,'US','documents:d25ffd88def75233e6d443035a74dcc68385f9f339d8e9b7d9287a0160332174','Late blight of tomato','d25ffd88def75233e6d443035a74dcc68385f9f339d8e9b7d9287a0160332174','2025-10-01',0,1,'{"written":true,"kind":"guidance","documents":["e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f"],"dated":false,"columns":{},"covers":{}}');
CREATE TABLE reviews (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	entry VARCHAR NOT NULL, 
	action VARCHAR NOT NULL, 
	"by" VARCHAR NOT NULL, 
	at VARCHAR NOT NULL, 
	region VARCHAR NOT NULL, 
	summary VARCHAR NOT NULL, 
	note VARCHAR
);
INSERT INTO "reviews" VALUES(1,'03aa58e8048d','approved','FICTIONAL reviewer','2026-12-31T03:15:31Z','US','FICTIONAL 75 WP, tomato / late blight: 2 kg/ha, PHI 7 days (Late blight of tomato)',NULL);
CREATE TABLE sections (
	version INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	start INTEGER NOT NULL, 
	body INTEGER NOT NULL, 
	"end" INTEGER NOT NULL, 
	page INTEGER, 
	headings JSON NOT NULL, 
	field VARCHAR, 
	PRIMARY KEY (version, number), 
	FOREIGN KEY(version) REFERENCES documents (version) ON DELETE CASCADE
);
INSERT INTO "sections" VALUES(1,0,0,23,258,NULL,'["Late blight of tomato"]',NULL);
CREATE TABLE sign_ins (
	id INTEGER NOT NULL, 
	name_digest VARCHAR NOT NULL, 
	address VARCHAR NOT NULL, 
	succeeded BOOLEAN NOT NULL, 
	at INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE turns (
	sequence INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	conversation VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	day DATE NOT NULL, 
	snapshot_version INTEGER NOT NULL, 
	snapshot JSON NOT NULL, 
	thread JSON NOT NULL
);
INSERT INTO "turns" VALUES(1,'edaf4de3fe76','north','2025-10-01',1,'{"conversation":"edaf4de3fe76","question":"What are the symptoms of late blight of tomato?","language":"en","status":"answered","answer":"Late blight of tomato\nLate blight attacks tomato and potato. Leaves show dark greasy patches. Apply FICTIONAL 75 WP at … against late blight on tomato. The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days. [1]","method":"composed","emergency":false,"subjects":["Late blight of tomato"],"sources":[{"document":1,"title":"Late blight of tomato","url":null,"page":null,"start":23,"end":61,"quote":"Late blight attacks tomato and potato.","starter":false,"number":1,"cited":true}],"citations":[{"document":1,"title":"Late blight of tomato","url":null,"page":null,"start":23,"end":61,"quote":"Late blight attacks tomato and potato.","starter":false,"number":1},{"document":1,"title":"Late blight of tomato","url":null,"page":null,"start":62,"end":94,"quote":"Leaves show dark greasy patches.","starter":false,"number":1},{"document":1,"title":"Late blight of tomato","url":null,"page":null,"start":96,"end":159,"quote":"Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.","starter":false,"number":1},{"document":1,"title":"Late blight of tomato","url":null,"page":null,"start":160,"end":224,"quote":"The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days.","starter":false,"number":1}],"pesticides":[],"region":null,"options":[],"consultation":null,"questions":[],"replies":[],"warnings":[{"code":"answer_quotation","message":"A pesticide or a dose in a document''s words is a quotation, and may be old or for another country. Only options from a register have been checked."}]}','{"question":"What are the symptoms of late blight of tomato?","language":"en","earlier":["What are the symptoms of late blight of tomato?"],"subjects":[["late blight of tomato",1]],"is_guess":false,"is_doubted":false,"plant":null,"products":[],"region":null,"choices":[],"awaited":null,"holders":[],"signs":[],"rounds":0,"has_measures":false,"has_pesticide":false,"is_emergency":false}');
CREATE TABLE users (
	name VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	password_hash VARCHAR NOT NULL, 
	disabled BOOLEAN NOT NULL, 
	created INTEGER NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "users" VALUES('north','doctor','$argon2id$v=19$m=65536,t=3,p=4$6h/LUnCZVm42OVI+DCSd7g$kif0BtkFndTqZLErBJtyrAAWBRUTLfNtbOSQUsP9KC8',0,1798686945);
CREATE TABLE uses (
	id INTEGER NOT NULL, 
	register_id INTEGER NOT NULL, 
	registration VARCHAR NOT NULL, 
	crop_label VARCHAR NOT NULL, 
	target_label VARCHAR NOT NULL, 
	facts JSON NOT NULL, 
	evidence JSON NOT NULL, "key" VARCHAR, 
	PRIMARY KEY (id), 
	FOREIGN KEY(register_id) REFERENCES registers (id)
);
INSERT INTO "uses" VALUES(1631,2,'0-A','Tomate - Aubergine','Mildiou(s)','{"registration":"0-A","product":"FICTIONAL A","actives":["azoxystrobine"],"user":"professional","crop_label":"Tomate - Aubergine","target_label":"Mildiou(s)","method":"foliar","authorisation":"authorised","dose":"2.0","dose_unit":"L/ha","phi_days":7,"max_applications":2}','{"excerpts":[{"document":"usages_des_produits_autorises_Windows-1252.csv","row":2,"cells":{"kind":"PPP","registration":"0-A","product":"FICTIONAL A","user":"Professionnel","actives":"azoxystrobine (Azoxystrobin) 1.0 g/L","functions":"Fongicide","formulation":"Suspension concentrée","label":"Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)","decided":"01/01/2019","authorisation":"Autorisé","dose":"2.0","dose_unit":"L/ha","phi_days":"7","max_applications":"2"}}]}',NULL);
INSERT INTO "uses" VALUES(1632,2,'0-B','Tomate - Aubergine','Mildiou(s)','{"registration":"0-B","product":"FICTIONAL B","actives":["cyazofamide"],"user":"professional","crop_label":"Tomate - Aubergine","target_label":"Mildiou(s)","method":"foliar","authorisation":"authorised","dose":"0.5","dose_unit":"L/ha","phi_days":7,"max_applications":2}','{"excerpts":[{"document":"usages_des_produits_autorises_Windows-1252.csv","row":3,"cells":{"kind":"PPP","registration":"0-B","product":"FICTIONAL B","user":"Professionnel","actives":"cyazofamide (Cyazofamid) 1.0 g/L","functions":"Fongicide","formulation":"Suspension concentrée","label":"Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)","decided":"01/01/2019","authorisation":"Autorisé","dose":"0.5","dose_unit":"L/ha","phi_days":"7","max_applications":"2"}}]}',NULL);
INSERT INTO "uses" VALUES(1633,3,'X-1','tomato','late blight','{"registration":"X-1","product":"FICTIONAL 50 WP","actives":["mancozeb"],"crop_label":"tomato","target_label":"late blight","method":"foliar","authorisation":"authorised","phi_days":7,"rate":{"min":"1","max":"2","unit":"kg/ha","as_written":"1-2 kg/ha","dose_field":"dose"},"state":"solid"}','{"written":{"cells":{"product":{"text":"FICTIONAL 50 WP","document":"table.csv","place":"row 2","heading":"product"},"registration":{"text":"X-1","document":"table.csv","place":"row 2","heading":"registration"},"actives":{"text":"mancozeb","document":"table.csv","place":"row 2","heading":"actives"},"crop":{"text":"tomato","document":"table.csv","place":"row 2","heading":"crop"},"target":{"text":"late blight","document":"table.csv","place":"row 2","heading":"target"},"dose":{"text":"1-2 kg/ha","document":"table.csv","place":"row 2","heading":"dose"},"phi":{"text":"7","document":"table.csv","place":"row 2","heading":"phi"}}}}','bd5dc13adeb7');
INSERT INTO "uses" VALUES(1634,4,'','tomato','late blight','{"registration":"","product":"FICTIONAL 75 WP","actives":["FICTIONAL"],"crop_label":"tomato","target_label":"late blight","method":"foliar","authorisation":"authorised","phi_days":7,"rate":{"min":"2","max":"2","unit":"kg/ha","as_written":"2 kg/ha","dose_field":"dose"},"state":"solid"}','{"written":{"cells":{"product":{"text":"FICTIONAL 75 WP","document":"Late blight of tomato","place":"paragraph 3","quote":"Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.","sha256":"e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f"},"crop":{"text":"tomato","document":"Late blight of tomato","place":"paragraph 3","quote":"Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.","sha256":"e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f"},"target":{"text":"late blight","document":"Late blight of tomato","place":"paragraph 3","quote":"Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.","sha256":"e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f"},"dose":{"text":"2 kg/ha","document":"Late blight of tomato","place":"paragraph 3","quote":"Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.","sha256":"e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f"},"phi":{"text":"7 days","document":"Late blight of tomato","place":"paragraph 3","quote":"The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days.","sha256":"e03fccf0d096d804095731a5283c1a0ada6a57d91cc753b499fb6c4b9f02609f"}}},"built_for":["tomato","late blight"]}','03aa58e8048d');
CREATE INDEX uses_by_label ON uses (register_id, crop_label, target_label);
CREATE INDEX consultations_by_owner ON consultations (owner, sequence);
CREATE INDEX records_by_batch ON records (batch_id);
CREATE INDEX records_by_id ON records (id);
CREATE INDEX document_sources_by_hash ON document_sources (sha256);
CREATE INDEX documents_by_id ON documents (id);
CREATE INDEX documents_by_source ON documents (source_id);
CREATE INDEX documents_by_state ON documents (active);
CREATE INDEX chunks_by_document ON chunks (version);
CREATE UNIQUE INDEX extractions_by_document ON extractions (version, method);
CREATE INDEX facts_by_document ON facts (version);
CREATE INDEX facts_by_subject ON facts (subject);
CREATE INDEX facts_by_object ON facts (object);
CREATE INDEX entity_names_by_document ON entity_names (version);
CREATE INDEX entity_names_by_entity ON entity_names (entity);
CREATE INDEX entity_names_by_spelling ON entity_names (spelling);
CREATE INDEX turns_by_conversation ON turns (conversation, sequence);
CREATE INDEX uses_by_key ON uses ("key");
CREATE INDEX reviews_by_entry ON reviews (entry);
CREATE INDEX credentials_by_owner ON credentials (owner);
CREATE INDEX sign_ins_by_name ON sign_ins (name_digest);
CREATE INDEX sign_ins_by_address ON sign_ins (address);
CREATE INDEX sign_ins_by_age ON sign_ins (succeeded, at);
CREATE INDEX jobs_by_state ON jobs (state);
CREATE INDEX turns_by_owner ON turns (owner, conversation, sequence);
CREATE UNIQUE INDEX record_listings_by_record ON record_listings (record);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('registers',4);
INSERT INTO "sqlite_sequence" VALUES('document_sources',1);
INSERT INTO "sqlite_sequence" VALUES('documents',1);
INSERT INTO "sqlite_sequence" VALUES('chunks',1);
INSERT INTO "sqlite_sequence" VALUES('document_changes',1);
INSERT INTO "sqlite_sequence" VALUES('extractions',1);
INSERT INTO "sqlite_sequence" VALUES('reviews',1);
INSERT INTO "sqlite_sequence" VALUES('record_batches',2);
INSERT INTO "sqlite_sequence" VALUES('records',9);
INSERT INTO "sqlite_sequence" VALUES('record_changes',2);
INSERT INTO "sqlite_sequence" VALUES('consultations',2);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
INSERT INTO "sqlite_sequence" VALUES('turns',1);
COMMIT;
